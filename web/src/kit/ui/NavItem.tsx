import type { ComponentChildren } from "preact";

interface NavItemProps {
  href: string;
  current: boolean;
  unread?: boolean;
  /** The pointer rests on it, or presses it, so it may be followed soon. */
  onApproach?: () => void;
  children: ComponentChildren;
}

const AT_REST = 80;
let resting: ReturnType<typeof setTimeout> | undefined;

function stopResting(): void {
  clearTimeout(resting);
}

export function NavItem({ href, current, unread, onApproach, children }: NavItemProps) {
  const rest = () => {
    if (onApproach) resting = setTimeout(onApproach, AT_REST);
  };
  return (
    <li onPointerEnter={rest} onPointerLeave={stopResting} onPointerDown={onApproach}>
      <a class={unread ? "nav-item unread" : "nav-item"} href={href} aria-current={current ? "page" : undefined}>
        {children}
      </a>
    </li>
  );
}

export function capped(count: number): string {
  return count > 99 ? "99+" : String(count);
}
