# Scenes with waits under a time limit, so that timers race.
sceneflow: 2
vars: {herbs: 0, gold: 0}
states:
  day:
    after: {2min: late}
    states:
      road:
        on:
          pick: {if: herbs < 18, to: picking}
          sell: {if: herbs > 0 and gold < 18, to: selling}
          home: {if: gold >= 10, to: won}
      picking: {script: [{run: Say}, {wait: 2s}, {set: {herbs: herbs + 1}}], success: road}
      selling: {script: [{wait: 3s}, {set: {herbs: herbs - 1, gold: gold + 1}}], success: road}
  late: {final: true}
  won: {final: true}
