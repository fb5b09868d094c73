import type { Contract } from '../options.ts';

/** As a module's header would declare it, such as `input [7:0] din`. */
export function declarePort(direction: string, name: string, width: number): string {
  return width === 1 ? `${direction} ${name}` : `${direction} [${width - 1}:0] ${name}`;
}

export function declarePorts(ports: Contract['ports']): string[] {
  return Object.entries(ports).flatMap(([direction, widths]) =>
    Object.entries(widths).map(([name, width]) => declarePort(direction, name, width)),
  );
}
