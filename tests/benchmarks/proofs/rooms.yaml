sceneflow: 2
vars: {a: 0, b: 0, c: 0}
states:
  r0:
    on:
      left: {set: {a: (a + 1) % 50}, to: r1}
      right: {set: {b: (b + 1) % 50}, to: r9}
      up: {set: {c: (c + 1) % 41}, to: r3}
      out: {if: a == 49 and b == 49, to: end}
  r1:
    on:
      left: {set: {a: (a + 1) % 50}, to: r2}
      right: {set: {b: (b + 1) % 50}, to: r0}
      up: {set: {c: (c + 1) % 41}, to: r4}
      out: {if: a == 49 and b == 49, to: end}
  r2:
    on:
      left: {set: {a: (a + 1) % 50}, to: r3}
      right: {set: {b: (b + 1) % 50}, to: r1}
      up: {set: {c: (c + 1) % 41}, to: r5}
      out: {if: a == 49 and b == 49, to: end}
  r3:
    on:
      left: {set: {a: (a + 1) % 50}, to: r4}
      right: {set: {b: (b + 1) % 50}, to: r2}
      up: {set: {c: (c + 1) % 41}, to: r6}
      out: {if: a == 49 and b == 49, to: end}
  r4:
    on:
      left: {set: {a: (a + 1) % 50}, to: r5}
      right: {set: {b: (b + 1) % 50}, to: r3}
      up: {set: {c: (c + 1) % 41}, to: r7}
      out: {if: a == 49 and b == 49, to: end}
  r5:
    on:
      left: {set: {a: (a + 1) % 50}, to: r6}
      right: {set: {b: (b + 1) % 50}, to: r4}
      up: {set: {c: (c + 1) % 41}, to: r8}
      out: {if: a == 49 and b == 49, to: end}
  r6:
    on:
      left: {set: {a: (a + 1) % 50}, to: r7}
      right: {set: {b: (b + 1) % 50}, to: r5}
      up: {set: {c: (c + 1) % 41}, to: r9}
      out: {if: a == 49 and b == 49, to: end}
  r7:
    on:
      left: {set: {a: (a + 1) % 50}, to: r8}
      right: {set: {b: (b + 1) % 50}, to: r6}
      up: {set: {c: (c + 1) % 41}, to: r0}
      out: {if: a == 49 and b == 49, to: end}
  r8:
    on:
      left: {set: {a: (a + 1) % 50}, to: r9}
      right: {set: {b: (b + 1) % 50}, to: r7}
      up: {set: {c: (c + 1) % 41}, to: r1}
      out: {if: a == 49 and b == 49, to: end}
  r9:
    on:
      left: {set: {a: (a + 1) % 50}, to: r0}
      right: {set: {b: (b + 1) % 50}, to: r8}
      up: {set: {c: (c + 1) % 41}, to: r2}
      out: {if: a == 49 and b == 49, to: end}
  end: {final: true}
