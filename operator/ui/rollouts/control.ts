// Which Rollouts this tab controls. It is not in the address, where a shared link would take control unasked.
import { useState } from 'preact/hooks';

const keyFor = (uid: string): string => `control/${uid}`;

export function setControl(uid: string, isWanted: boolean): void {
  sessionStorage.setItem(keyFor(uid), String(isWanted));
}

export function useControl(uid: string): [isWanted: boolean, toggle: () => void] {
  const [changes, setChanges] = useState(0);
  const isWanted = sessionStorage.getItem(keyFor(uid)) === 'true';
  function toggle(): void {
    setControl(uid, !isWanted);
    setChanges(changes + 1);
  }
  return [isWanted, toggle];
}
