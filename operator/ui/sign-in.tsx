import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { GATEWAY_AUDIENCE } from '../api/gateway.ts';
import { Brand } from './frame.tsx';
import { storeToken } from './gateway.ts';
import { Notice } from './parts/states.tsx';

export function SignIn({ wasRefused }: { wasRefused?: boolean }): VNode {
  const input = useRef<HTMLInputElement>(null);
  function signIn(event: Event): void {
    event.preventDefault();
    storeToken(input.current?.value.trim() ?? '');
  }
  return (
    <main class="door">
      <form class="card stack" onSubmit={signIn}>
        <Brand />
        <h1>Sign in</h1>
        {wasRefused && <Notice>The token has expired, or is not for this gateway.</Notice>}
        <p>With a kubeconfig, this opens the dashboard signed in:</p>
        <pre class="command">rollyard ui</pre>
        <p>Or paste a service account's token. It is kept in this browser only.</p>
        <pre class="command">kubectl create token ACCOUNT --audience {GATEWAY_AUDIENCE}</pre>
        <label>
          Token
          <input ref={input} type="password" autocomplete="off" required autofocus />
        </label>
        <button class="primary">Sign in</button>
      </form>
    </main>
  );
}

export function NoRights(): VNode {
  return (
    <main class="door">
      <div class="card stack">
        <Brand />
        <h1>You have no access yet</h1>
        <p>
          The token is valid, but its account may not list Rollouts in any namespace. Ask an administrator to
          add it to <code>users</code> or <code>viewers</code> in the chart's values.
        </p>
        <button onClick={() => storeToken('')}>Use another token</button>
      </div>
    </main>
  );
}
