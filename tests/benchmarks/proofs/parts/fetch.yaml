sceneflow: 2
vars: {item: none, count: 0, needed: 1}
states:
  ask: {script: [{run: Say}, {run: Say}], success: gather}
  gather:
    on: {picked: {if: event == item, set: {count: count + 1}}}
    when: {count >= needed: thank}
  thank: {script: [{run: Say}, {send_up: rewarded}], success: done}
  done: {final: true}
