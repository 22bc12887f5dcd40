import type { ComponentChildren } from "preact";

interface NavItemProps {
  href: string;
  current: boolean;
  unread?: boolean;
  /** The pointer or the focus has come to it, so it may be followed soon. */
  onApproach?: () => void;
  children: ComponentChildren;
}

export function NavItem({ href, current, unread, onApproach, children }: NavItemProps) {
  return (
    <li onPointerEnter={onApproach} onFocusIn={onApproach}>
      <a class={unread ? "nav-item unread" : "nav-item"} href={href} aria-current={current ? "page" : undefined}>
        {children}
      </a>
    </li>
  );
}

export function capped(count: number): string {
  return count > 99 ? "99+" : String(count);
}
