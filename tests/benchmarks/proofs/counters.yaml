sceneflow: 2
vars: {a: 0, b: 0, c: 0}
states:
  s:
    on:
      a: {set: {a: (a + 1) % 100}}
      b: {set: {b: (b + 1) % 100}}
      c: {set: {c: (c + 1) % 100}}
      out: {if: a == 99 and b == 99, to: end}
  end: {final: true}
