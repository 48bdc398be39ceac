sceneflow: 2
vars: {keys: 1}
states:
  cellar:
    on:
      chest: {if: keys > 0, set: {keys: keys - 1}}
      door: {if: keys > 0, to: outside}
  outside: {final: true}
