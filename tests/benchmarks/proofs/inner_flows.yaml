# One file four times, and all of them hear the same event.
sceneflow: 2
vars: {gold: 0}
states:
  town:
    on: {rewarded: {set: {gold: gold + 10}}, quit: end}
    success: end
    regions:
      sage: {flow: parts/fetch.yaml, args: {item: sage, needed: 28}}
      rue: {flow: parts/fetch.yaml, args: {item: rue, needed: 28}}
      thyme: {flow: parts/fetch.yaml, args: {item: thyme, needed: 28}}
      mint: {flow: parts/fetch.yaml, args: {item: mint, needed: 28}}
  end: {final: true}
