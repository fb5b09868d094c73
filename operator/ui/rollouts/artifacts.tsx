// What a Rollout left in the store. An agent may have chosen every byte, so the page decides each one's type.
import { useMutation } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { artifactsOf, blobPath } from '../../api/gateway.ts';
import { useBase, useGet } from '../data.ts';
import { size } from '../format.ts';
import { request } from '../gateway.ts';
import { useRoute } from '../hooks.ts';
import { Icon } from '../parts/icon.tsx';
import { Table } from '../parts/layout.tsx';
import { Empty, Loaded, Notice } from '../parts/states.tsx';
import { withQuery } from '../route.ts';

export interface Artifact {
  uid: string;
  digest: string;
}

export function useBlobPath({ uid, digest }: Partial<Artifact>): string | undefined {
  const { namespace } = useRoute();
  return uid && digest && blobPath(artifactsOf({ namespace, uid }), digest);
}

export function Text(artifact: Artifact): VNode {
  const text = useGet(useBlobPath(artifact), { parse: (response) => response.text(), isFixed: true });
  return (
    <Loaded result={text}>
      {(data) => (data ? <pre class="card log">{data}</pre> : <Empty title="Nothing was recorded" />)}
    </Loaded>
  );
}

/** A data: URL has an origin of its own, even if it is opened in a tab. */
async function asPng(response: Response): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([await response.blob()], { type: 'image/png' }));
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  return reader.result as string;
}

/** Fetched when it comes into view, since a trace may have hundreds. */
export function Screenshot(artifact: Artifact): VNode {
  const frame = useRef<HTMLButtonElement>(null);
  const [isNear, setNear] = useState(false);
  const [isLarge, setLarge] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { rootMargin: '600px' },
    );
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const { data, error } = useGet(useBlobPath(isNear ? artifact : {}), { parse: asPng, isFixed: true });
  return (
    <button
      ref={frame}
      class="screenshot"
      aria-pressed={isLarge}
      title="Enlarge"
      onClick={() => setLarge(!isLarge)}
    >
      {data ? <img src={data} alt="Screenshot" /> : error?.message}
    </button>
  );
}

/** No browser renders this type, and the URL is gone once the download has begun. */
async function save([path, name]: [string, string]): Promise<void> {
  const bytes = new Blob([await (await request(path)).blob()], { type: 'application/octet-stream' });
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(bytes),
    download: name,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

export function Files(submission: Artifact): VNode {
  const path = `${useBase()}/rollouts/${submission.uid}/submissions/${submission.digest}`;
  const files = useGet<{ items: { path: string; size: number }[] }>(path, { isFixed: true });
  const archive = useBlobPath(submission) ?? '';
  const { mutate, error } = useMutation({ mutationFn: save });
  const download = (from: string, name: string, text: string): VNode => (
    <button aria-label={`Download ${name}`} onClick={() => mutate([from, name.replace(/.*\//s, '')])}>
      <Icon name="download" /> {text}
    </button>
  );
  return (
    <Loaded result={files}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty title="No files were submitted">Only the paths that the Task grades are kept.</Empty>
        ) : (
          <>
            {error && <Notice>{error.message}</Notice>}
            <Table
              items={items}
              keyOf={(file) => file.path}
              columns={{
                File: (file) => <code>{file.path}</code>,
                Size: (file) => size(file.size),
                Content: (file) =>
                  download(withQuery(`${path}/content`, { path: file.path }), file.path, 'Download'),
              }}
            />
            <div class="row end">{download(archive, 'submission.tar', 'All as tar')}</div>
          </>
        )
      }
    </Loaded>
  );
}
