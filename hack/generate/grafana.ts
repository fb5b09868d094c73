// The Grafana dashboard that the chart can install.
const PANEL = { w: 8, h: 8 };
const COLUMNS = 3;
const HERE = 'namespace=~"$namespace"';

const rate = (by: string, series: string): string => `sum by (${by}) (rate(${series}[$__rate_interval]))`;
const slowest = (by: string, series: string): string =>
  `histogram_quantile(0.9, ${rate(`le, ${by}`, series)})`;

const PANELS: [title: string, unit: string, legend: string, query: string][] = [
  [
    'Outcomes',
    'ops',
    '{{phase}}: {{reason}}',
    rate('phase, reason', `rollyard_rollouts_finished_total{${HERE}}`),
  ],
  ['Start, p90', 's', '{{environment}}', slowest('environment', `rollyard_start_seconds_bucket{${HERE}}`)],
  ['Grading, p90', 's', '{{environment}}', slowest('environment', `rollyard_grade_seconds_bucket{${HERE}}`)],
  [
    'Rollouts under way',
    'short',
    '{{phase}}',
    `sum by (phase) (rollyard_rollouts{${HERE},phase=~"Pending|Ready|Grading"})`,
  ],
  [
    'Spare pods',
    'short',
    '{{environment}}: {{state}}',
    `sum by (environment, state) (rollyard_pool_pods{${HERE}})`,
  ],
  [
    'Pool hits and misses',
    'ops',
    '{{environment}}: {{pool}}',
    rate('environment, pool', `rollyard_start_seconds_count{${HERE}}`),
  ],
  ["The controller's queues", 'short', '{{queue}}', 'max by (queue) (rollyard_queue_depth)'],
  ['Gateway requests', 'reqps', '{{status}}', rate('status', 'rollyard_gateway_requests_total')],
  ["The store's volume", 'bytes', '{{part}}', 'max by (part) (rollyard_store_bytes)'],
  ['Episodes', 'short', '{{pod}}', 'sum by (pod) (rollyard_runner_episodes)'],
  [
    "Agents' tokens a second",
    'short',
    '{{provider}}: {{direction}}',
    rate('provider, direction', 'rollyard_model_tokens_total'),
  ],
  [
    "Judges' tokens a second",
    'short',
    '{{provider}}: {{direction}}',
    rate('provider, direction', 'rollyard_judge_tokens_total'),
  ],
];

export function grafanaDashboard(): object {
  const datasource = { type: 'prometheus', uid: '${source}' };
  return {
    uid: 'rollyard',
    title: 'Rollyard',
    schemaVersion: 39,
    time: { from: 'now-3h', to: 'now' },
    refresh: '30s',
    templating: {
      list: [
        { name: 'source', type: 'datasource', query: 'prometheus' },
        {
          name: 'namespace',
          type: 'query',
          datasource,
          query: 'label_values(rollyard_pool_pods, namespace)',
          refresh: 2,
          multi: true,
          includeAll: true,
          allValue: '.*',
        },
      ],
    },
    panels: PANELS.map(([title, unit, legendFormat, expr], index) => ({
      id: index + 1,
      type: 'timeseries',
      title,
      datasource,
      gridPos: { ...PANEL, x: (index % COLUMNS) * PANEL.w, y: Math.floor(index / COLUMNS) * PANEL.h },
      fieldConfig: { defaults: { unit, min: 0 }, overrides: [] },
      targets: [{ refId: 'A', expr, legendFormat }],
    })),
  };
}
