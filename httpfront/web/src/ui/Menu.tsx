import * as Radix from "@radix-ui/react-dropdown-menu";
import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

/** The children are mounted only while the menu is open. */
export function Menu({ button, children }: { button: ReactElement; children: ReactNode }) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{button}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="floating menu" align="start" sideOffset={4} collisionPadding={8}>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function MenuItem({ icon: Icon, children, ...rest }: Radix.DropdownMenuItemProps & { icon?: LucideIcon }) {
  return (
    <Radix.Item className="option-row" {...rest}>
      <span className="menu-icon">{Icon && <Icon size={15} />}</span>
      {children}
    </Radix.Item>
  );
}
