import type { DropdownMenuItemProps } from "@radix-ui/react-dropdown-menu";
import type { LucideIcon } from "lucide-react";
import {
  type ComponentProps,
  cloneElement,
  createContext,
  type ReactElement,
  type ReactNode,
  use,
  useState,
} from "react";

const load = () => import("./OpenedMenu");
type Loaded = Awaited<ReturnType<typeof load>>;

const Code = createContext<Loaded | undefined>(undefined);

/** Its code is loaded when it is first opened. The children are mounted only while it is open. */
export function Menu({ button, children }: { button: ReactElement<ComponentProps<"button">>; children: ReactNode }) {
  const [code, setCode] = useState<Loaded>();
  if (!code) {
    const open = () => load().then(setCode);
    const onKeyDown = ({ key }: { key: string }) => key === "ArrowDown" && open();
    return cloneElement(button, { "aria-haspopup": "menu", onClick: open, onKeyDown });
  }
  return (
    <Code value={code}>
      <code.OpenedMenu button={button}>{children}</code.OpenedMenu>
    </Code>
  );
}

export function MenuItem({ icon: Icon, children, ...rest }: DropdownMenuItemProps & { icon?: LucideIcon }) {
  const Item = use(Code)?.Item;
  return (
    Item && (
      <Item className="option-row" {...rest}>
        <span className="menu-icon">{Icon && <Icon size={15} />}</span>
        {children}
      </Item>
    )
  );
}
