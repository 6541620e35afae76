# Scenarios of revision 2026-07-28 that fail through the gateway, each by its policy.
server:
  # Images and sounds cannot be inspected, so they are withheld with a note.
  - tools-call-image
  - tools-call-audio
  - tools-call-mixed-content
  # Only tools are offered: an upstream's resources, prompts and completions would be more ways out for its data.
  - completion-complete
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - resources-list
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - sep-2164-resource-not-found
  - input-required-result-non-tool-request
  - caching:sep-2549-prompts-list-caching-hints
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints
  # An upstream may not ask the assistant or its user anything: its request would carry unmasked text.
  - input-required-result-basic-elicitation
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-request-state
  - input-required-result-multiple-input-requests
  - input-required-result-multi-round
  - input-required-result-missing-input-response
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-capability-check
  - input-required-result-validate-input
  # No client capability is passed on, and an upstream's protocol error becomes a masked upstream_error result.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
