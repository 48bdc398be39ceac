sceneflow: 2
vars: {n: 0, t: "1", d: 1s, b: true}
states:
  a:
    script: [{id: x, run: A, args: $n}, {any: [skipped, [{wait: $d}, {wait_for: e}]]}, {if: b, fail: no}]
    when: {n > 1 and not in a: {set: {t: t + 'x'}, send: e, args: $$}}
    on: {e: {if: [event.k == 1, {not g: {k: v}}, b], do: [{h: 1}, {send_up: f}], best: {a: n / 2}}}
