states:
  shut:
    run: Creak
    on: {push: {if: has_key, to: open}}
    after: {1min: gone}
  open: {enter: chime, on: {push: shut, leave: gone}}
  gone: {final: true}
