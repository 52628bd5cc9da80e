apiVersion: v2
name: markproof
description: Nightly and on-demand proof, up to a bound, that a Markdown codec loses nothing
type: application
version: 0.1.0
appVersion: 0.1.0
# A Job's successPolicy is on by default from here.
kubeVersion: ">=1.31.0-0"
