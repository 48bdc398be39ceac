states:
  play: {run: Play, then: over}
  over: {final: true}
