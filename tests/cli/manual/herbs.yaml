sceneflow: 2
vars: {herbs: 0, needed: 3, polite: false, limit: 2min}
states:
  ask:
    script:
      - {run: Say, args: {text: Bring me $needed herbs}}
      - any:
          - wait: 10s
          - {wait_for: nod, set: {polite: true}}
      - {if: polite, do: bow}
    success: gather
  gather:
    after: {$limit: late}
    on:
      picked: {if: event == 'herb' and herbs < 9, set: {herbs: herbs + 1}}
      talk:
        - {if: herbs >= needed and not is_night, do: {give: {item: potion}}, to: done}
        - {do: {say: {text: Not yet}}}
  late: {script: [{fail: too late}], final: true}
  done: {final: true}
