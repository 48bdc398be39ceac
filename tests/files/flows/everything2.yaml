sceneflow: 2
name: every key of version 2
vars:
  herbs: 0
  speed: 2.0
  polite: false
  limit: 2min
  item: herb
  code: "007"
  none: ""
on: {quit: over}
states:
  ask:
    script:
      - {id: hello, run: Music, args: {track: $item for $$5}}
      - {wait: 1s}
      - {wait: $limit, set: {speed: speed / 2.0}}
      - any:
          - {wait: 10s}
          - {wait_for: nod, set: {polite: true}}
          - skipped
      - {all: [[{wait: 1s}, {do: flash}], {wait: 2s}]}
      - {if: polite, do: show_hud}
      - if: "herbs > 5"
        script: [{send: greedy}, {fail: too many}]
      - {send_up: {quest.started: {need: 3}}}
    success: {to: gather, overlap: FadeOut}
    fault: over
    on: {escape: {skip: true}}
  gather:
    rebuild: true
    exit_via: {script: [{wait: 1s}]}
    enter:
      - flash
      - {set: {herbs: 0, item: "'sage'"}}
      - {give: {item: $item}}
    after: {$limit: over}
    when: {"herbs >= 9 or in menu": over}
    on:
      picked:
        if: ["event == 'herb' or polite", not is_dead]
        set: {herbs: herbs + 1}
      halve:
        if: "limit > 1s and not polite"
        set: {herbs: herbs / 2, limit: limit / 2}
      talk:
        if: [polite, {not has: {item: key}}, "herbs < 2"]
        send: nod
        do: flash
      twice: {do: [flash, {send: {counted: $herbs}}, flash]}
      choose: {best: {ask: "herbs * speed", over: pride}}
      menu: {push: menu, keep_running: true}
  menu: {on: {options: {push: options}}}
  options: {on: {close: {pop_to: gather}}}
  over: {final: true}
