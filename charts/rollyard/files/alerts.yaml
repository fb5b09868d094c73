groups:
  - name: rollyard
    rules:
      - alert: RollyardHasNoLeader
        expr: absent(rollyard_queue_depth)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No controller is leading, so no Rollout starts. Run `rollyard doctor`.
      - alert: RollyardRolloutsFail
        expr: |
          sum by (namespace) (rate(rollyard_rollouts_finished_total{phase="Failed"}[15m]))
            / sum by (namespace) (rate(rollyard_rollouts_finished_total[15m])) > 0.05
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of the Rollouts in {{ $labels.namespace }} fail. Their Events give the reasons.
      - alert: RollyardPodsCannotStart
        expr: max by (namespace, environment) (rollyard_pools_broken) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Pods of {{ $labels.namespace }}/{{ $labels.environment }} cannot start. A Pending Rollout's message says why.
      - alert: RollyardControllerIsBehind
        expr: max by (queue) (rollyard_queue_depth) > 500
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The controller's {{ $labels.queue }} queue is long. Check its CPU, and the API server's latency.
      - alert: RollyardStoreIsFilling
        expr: min(rollyard_store_bytes{part="free"}) / max(rollyard_store_bytes{part="total"}) < 0.15
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Under 15% of the store's volume is free. Rollouts fail once it is full.
      - alert: RollyardStoreFails
        expr: sum(rate(rollyard_gateway_requests_total{route=~".*/(blobs|trace).*",status=~"5.."}[5m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The store refuses reads or writes. The gateway's log says why.
      - alert: RollyardJudgeFails
        expr: |
          sum by (provider) (rate(rollyard_judge_call_seconds_count{outcome="failed"}[10m]))
            / sum by (provider) (rate(rollyard_judge_call_seconds_count[10m])) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 20% of the judge's calls to {{ $labels.provider }} fail.
