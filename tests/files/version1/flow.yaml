sceneflow: 1
name: voyage
on: {quit: over}
states:
  harbour: {run: Load, success: sea, fault: over}
  sea:
    with: {run: Music, args: {track: waves.ogg}}
    regions:
      ship:
        on: {board: last heading}
        states:
          sailing:
            on: {anchor: anchored}
            states:
              last heading: {history: deep}
              east: {on: {turn: west}}
              west: {on: {turn: east}}
          anchored:
            was: moored
            after: {10s: {back: true}}
            defer: loot
            on: {talk: {push: talking}}
          talking: {flow: talk.yaml, then: {pop: true}}
      sky:
        states:
          calm:
            run: Weather
            defer: lightning
            after: {1min: {random: {rain: 1, storm: 1}}}
            on: {cloud: {to: storm, via: {flow: talk.yaml}}}
          rain: {when: {is_dry: calm}}
          storm: {on: {lightning: {to: rain, do: flash}}}
  over: {final: true}
