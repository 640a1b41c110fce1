import { Component, type ReactNode, Suspense } from "react";

/** Shows `to` while the children's code loads, and for good if that or drawing them fails. The page around them lives on. */
export class Fallback extends Component<{ to: ReactNode; children: ReactNode }, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    const { to, children } = this.props;
    return this.state.failed ? to : <Suspense fallback={to}>{children}</Suspense>;
  }
}
