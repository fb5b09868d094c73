// Stands in for the two modules through which the controller reaches the world. Import it before the controller.
import { Readable } from 'node:stream';
import { jest } from '@jest/globals';
import * as http from '../../../operator/api/http.ts';

/** The history under way sets these. */
export const network: { request?: any; watch?: any } = {};

jest.unstable_mockModule('../../../operator/api/http.ts', () => ({
  ...http,
  sendJson: (destination, call, body) => network.request(destination, call, body),
  send: async (destination, call) => Readable.from([await network.request(destination, call)]),
}));
jest.unstable_mockModule('../../../operator/kube/watch.ts', () => ({
  watch: (...args) => network.watch(...args),
  loggingFailures: () => ({}),
}));
