states:
  a: {run: Room, args: {a: null, b: mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm}}
