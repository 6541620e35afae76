# Scenarios of revision 2025-11-25 that fail through the gateway, each by its policy.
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
  - resources-subscribe
  - resources-unsubscribe
  # An upstream's log is free text outside any answer, and is not relayed.
  - tools-call-with-logging
  # An upstream may not ask the assistant or its user anything: its request would carry unmasked text.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  # The gateway keeps no sessions, so that any node can answer any request. The suite warns of that.
  - server-sse-multiple-streams
