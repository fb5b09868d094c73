{{/* What each identity may do in a namespace that runs rollouts. */}}

{{- define "rollyard.rules.controller" -}}
- { apiGroups: [rollyard.dev], resources: [environments, tasks, evals], verbs: [get, list, watch] }
- { apiGroups: [rollyard.dev], resources: [rollouts], verbs: [get, list, watch, create, patch, delete] }
- { apiGroups: [rollyard.dev], resources: [environments/status, rollouts/status, evals/status], verbs: [patch] }
- { apiGroups: [''], resources: [pods], verbs: [get, list, watch, create, patch, delete] }
- { apiGroups: [''], resources: [events], verbs: [create] }
- { apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list, watch, create, patch, delete] }
{{- end -}}

{{/* It writes only for a caller who has the same right. */}}
{{- define "rollyard.rules.gateway" -}}
- { apiGroups: [rollyard.dev], resources: [rollouts], verbs: [get, list, watch, create, patch] }
- { apiGroups: [rollyard.dev], resources: [evals, environments], verbs: [list, watch] }
- { apiGroups: [''], resources: [pods], verbs: [list, watch] }
- { apiGroups: [rollyard.dev], resources: [tasks], verbs: [list] }
{{- end -}}

{{- define "rollyard.rules.runner" -}}
- { apiGroups: [rollyard.dev], resources: [rollouts], verbs: [list, watch, patch] }
- { apiGroups: [rollyard.dev], resources: [rollouts/status], verbs: [patch] }
- { apiGroups: [rollyard.dev], resources: [rollouts/tunnels, rollouts/blobs], verbs: [create] }
- { apiGroups: [rollyard.dev], resources: [tasks, tasks/blobs], verbs: [get] }
{{- end -}}

{{/* The admission policy narrows this to the result of the pod's own Rollout. */}}
{{- define "rollyard.rules.grader" -}}
- { apiGroups: [rollyard.dev], resources: [rollouts/status], verbs: [patch] }
{{- end -}}

{{/*
The CLI shows the gateway a token of one of the next two accounts, each with no more than whoever may get it.
Only the gateway serves the subresources. `get` on tunnels is a view of the screen.
*/}}
{{- define "rollyard.rules.observer" -}}
- { apiGroups: [rollyard.dev], resources: [rollouts, evals, environments], verbs: [get, list, watch] }
- { apiGroups: [rollyard.dev], resources: [rollouts/tunnels, rollouts/blobs, evals/blobs], verbs: [get] }
{{- end -}}

{{- define "rollyard.rules.client" -}}
{{ include "rollyard.rules.observer" . }}
- { apiGroups: [rollyard.dev], resources: [rollouts], verbs: [create, patch] }
- { apiGroups: [rollyard.dev], resources: [tasks], verbs: [list] }
- { apiGroups: [rollyard.dev], resources: [rollouts/tunnels], verbs: [create] }
- { apiGroups: [rollyard.dev], resources: [tasks/blobs], verbs: [get, create] }
{{- end -}}

{{- define "rollyard.rules.user" -}}
{{ include "rollyard.rules.client" . }}
- { apiGroups: [rollyard.dev], resources: [rollouts, tasks, evals], verbs: [get, list, watch, create, update, patch, delete, deletecollection] }
- { apiGroups: [''], resources: [events], verbs: [list, watch] }
- { apiGroups: [''], resources: [configmaps], resourceNames: [rollyard], verbs: [get] }
- { apiGroups: [''], resources: [serviceaccounts/token], resourceNames: [rollyard-client], verbs: [create] }
{{- end -}}

{{- define "rollyard.rules.viewer" -}}
{{ include "rollyard.rules.observer" . }}
- { apiGroups: [''], resources: [configmaps], resourceNames: [rollyard], verbs: [get] }
- { apiGroups: [''], resources: [serviceaccounts/token], resourceNames: [rollyard-observer], verbs: [create] }
{{- end -}}

{{/* And elsewhere. */}}

{{- define "rollyard.rules.controllerAtHome" -}}
- { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update] }
- { apiGroups: [''], resources: [services], resourceNames: [{{ include "rollyard.name" . }}-gateway], verbs: [list, watch] }
- { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch] }
{{- end -}}

{{/* To find the other gateways. */}}
{{- define "rollyard.rules.gatewayAtHome" -}}
- { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch] }
{{- end -}}

{{/* To see whether another runner is still there. */}}
{{- define "rollyard.rules.runnerAtHome" -}}
- { apiGroups: [''], resources: [pods], verbs: [get] }
{{- end -}}

{{/* A NetworkPolicy must name the API server by its addresses. */}}
{{- define "rollyard.rules.controllerInDefault" -}}
- { apiGroups: [discovery.k8s.io], resources: [endpointslices], resourceNames: [kubernetes], verbs: [list, watch] }
{{- end -}}

{{/* To tell a namespace that was deleted from one in which a Role is missing. */}}
{{- define "rollyard.rules.servicesEverywhere" -}}
- { apiGroups: [''], resources: [namespaces], resourceNames: {{ include "rollyard.namespaces" . }}, verbs: [get] }
{{- end -}}

{{- define "rollyard.rules.gatewayEverywhere" -}}
- { apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create] }
- { apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create] }
{{- end -}}

{{- define "rollyard.rules.userAtHome" -}}
- { apiGroups: [''], resources: [services/proxy], resourceNames: ['{{ include "rollyard.name" . }}-gateway:http'], verbs: [get, create, update] }
{{- end -}}

{{/* Cluster-wide, since the namespaces may not exist yet. It is held only while the hook runs. */}}
{{- define "rollyard.rules.installEverywhere" -}}
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [environments.rollyard.dev, tasks.rollyard.dev, rollouts.rollyard.dev, evals.rollyard.dev]
  verbs: [create, patch]
- { apiGroups: [rollyard.dev], resources: [environments], verbs: [create, patch] }
- { apiGroups: [rollyard.dev], resources: [tasks], verbs: [get, create, update] }
- { apiGroups: [''], resources: [namespaces], verbs: [create] }
{{- end -}}

{{- define "rollyard.rules.installAtHome" -}}
- { apiGroups: [''], resources: [secrets], verbs: [create] }
- { apiGroups: [''], resources: [secrets], resourceNames: [{{ include "rollyard.name" . }}-keys], verbs: [get, patch] }
{{- end -}}

{{/* Cluster-wide, since the namespaces may be gone. */}}
{{- define "rollyard.rules.uninstallEverywhere" -}}
- { apiGroups: [rollyard.dev], resources: [rollouts], verbs: [list] }
- { apiGroups: [rollyard.dev], resources: [rollouts/status], verbs: [patch] }
- { apiGroups: [''], resources: [pods], verbs: [deletecollection] }
- { apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [deletecollection] }
{{- end -}}

{{- define "rollyard.rules.test" -}}
- { apiGroups: [rollyard.dev], resources: [rollouts], verbs: [list, watch, create, delete] }
{{- end -}}
