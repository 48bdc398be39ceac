%YAML 1.2
---
states:
  null: &room {run: Room, args: [~, "a\_\x41", 'it''s'], on: {"*": ~, a.*: null}}
  ~:
    <<: [*room]
    meta: !!str |
      two
      lines
  ? part
  : {flow: other.yaml, with: [A, {flow: other.yaml}]}
...
