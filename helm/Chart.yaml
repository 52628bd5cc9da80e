apiVersion: v2
name: markproof
description: Nightly and on-demand proof, up to a bound, that a Markdown codec loses nothing
type: application
version: 0.2.0
appVersion: 0.2.0
# A Job's podFailurePolicy is stable from here, and sidecar containers are on by default.
kubeVersion: ">=1.31.0-0"
