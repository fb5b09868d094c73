# What the native cluster has beyond Kubernetes itself: DNS, volumes and NetworkPolicy enforcement.
apiVersion: v1
kind: ServiceAccount
metadata: { name: coredns, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: coredns }
rules:
  - { apiGroups: [''], resources: [endpoints, namespaces, pods, services], verbs: [list, watch] }
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: coredns }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: coredns }
subjects: [{ kind: ServiceAccount, name: coredns, namespace: kube-system }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: coredns, namespace: kube-system }
data:
  # Nothing is forwarded: a name outside the cluster fails at once.
  Corefile: |
    . {
      errors
      ready
      kubernetes cluster.local in-addr.arpa
    }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: coredns, namespace: kube-system }
spec:
  selector: { matchLabels: { k8s-app: kube-dns } }
  template:
    metadata: { labels: { k8s-app: kube-dns } }
    spec:
      serviceAccountName: coredns
      priorityClassName: system-cluster-critical
      securityContext:
        sysctls: [{ name: net.ipv4.ip_unprivileged_port_start, value: '53' }]
      containers:
        - name: coredns
          image: localhost/coredns:1
          imagePullPolicy: Never
          args: [-conf, /etc/coredns/Corefile]
          startupProbe: { httpGet: { path: /ready, port: 8181 }, periodSeconds: 1, failureThreshold: 120 }
          volumeMounts: [{ name: config, mountPath: /etc/coredns }]
      volumes: [{ name: config, configMap: { name: coredns } }]
---
apiVersion: v1
kind: Service
metadata: { name: kube-dns, namespace: kube-system }
spec:
  clusterIP: 10.96.0.10
  selector: { k8s-app: kube-dns }
  ports:
    - { name: dns, port: 53, protocol: UDP }
    - { name: dns-tcp, port: 53, protocol: TCP }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
  annotations: { storageclass.kubernetes.io/is-default-class: 'true' }
provisioner: local.rollyard.dev/volumes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: volumes }
rules:
  - { apiGroups: [''], resources: [persistentvolumeclaims], verbs: [list, watch] }
  - { apiGroups: [''], resources: [persistentvolumes], verbs: [list, watch, create, delete] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: volumes }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: volumes }
subjects: [{ kind: User, name: volumes }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: network-policy }
rules:
  - { apiGroups: [''], resources: [namespaces, pods], verbs: [get, list, watch] }
  - { apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: network-policy }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: network-policy }
subjects: [{ kind: User, name: network-policy }]
---
# Lets the API server call the kubelet, for logs, exec and port-forward.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: kube-apiserver-kubelet-client }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:kubelet-api-admin' }
subjects: [{ kind: User, name: kube-apiserver-kubelet-client }]
