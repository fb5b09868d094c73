// noVNC's published types still use the path that the module had before 1.7.
/// <reference types="novnc__novnc" />
declare module '@novnc/novnc' {
  export { default } from '@novnc/novnc/lib/rfb';
}
