states:
  play: {succes: over}
  over: {final: true}
