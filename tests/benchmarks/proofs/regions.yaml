sceneflow: 2
states:
  p:
    on: {out: end}
    regions:
      g0:
        states:
          s0_0: {on: {e0: s0_1}}
          s0_1: {on: {e0: s0_2}}
          s0_2: {on: {e0: s0_3}}
          s0_3: {on: {e0: s0_4}}
          s0_4: {on: {e0: s0_5}}
          s0_5: {on: {e0: s0_6}}
          s0_6: {on: {e0: s0_7}}
          s0_7: {on: {e0: s0_8}}
          s0_8: {on: {e0: s0_9}}
          s0_9: {on: {e0: s0_0}}
      g1:
        states:
          s1_0: {on: {e1: s1_1}}
          s1_1: {on: {e1: s1_2}}
          s1_2: {on: {e1: s1_3}}
          s1_3: {on: {e1: s1_4}}
          s1_4: {on: {e1: s1_5}}
          s1_5: {on: {e1: s1_6}}
          s1_6: {on: {e1: s1_7}}
          s1_7: {on: {e1: s1_8}}
          s1_8: {on: {e1: s1_9}}
          s1_9: {on: {e1: s1_0}}
      g2:
        states:
          s2_0: {on: {e2: s2_1}}
          s2_1: {on: {e2: s2_2}}
          s2_2: {on: {e2: s2_3}}
          s2_3: {on: {e2: s2_4}}
          s2_4: {on: {e2: s2_5}}
          s2_5: {on: {e2: s2_6}}
          s2_6: {on: {e2: s2_7}}
          s2_7: {on: {e2: s2_8}}
          s2_8: {on: {e2: s2_9}}
          s2_9: {on: {e2: s2_0}}
      g3:
        states:
          s3_0: {on: {e3: s3_1}}
          s3_1: {on: {e3: s3_2}}
          s3_2: {on: {e3: s3_3}}
          s3_3: {on: {e3: s3_4}}
          s3_4: {on: {e3: s3_5}}
          s3_5: {on: {e3: s3_6}}
          s3_6: {on: {e3: s3_7}}
          s3_7: {on: {e3: s3_8}}
          s3_8: {on: {e3: s3_9}}
          s3_9: {on: {e3: s3_0}}
      g4:
        states:
          s4_0: {on: {e4: s4_1}}
          s4_1: {on: {e4: s4_2}}
          s4_2: {on: {e4: s4_3}}
          s4_3: {on: {e4: s4_4}}
          s4_4: {on: {e4: s4_5}}
          s4_5: {on: {e4: s4_6}}
          s4_6: {on: {e4: s4_7}}
          s4_7: {on: {e4: s4_8}}
          s4_8: {on: {e4: s4_9}}
          s4_9: {on: {e4: s4_0}}
      g5:
        states:
          s5_0: {on: {e5: s5_1}}
          s5_1: {on: {e5: s5_2}}
          s5_2: {on: {e5: s5_3}}
          s5_3: {on: {e5: s5_4}}
          s5_4: {on: {e5: s5_5}}
          s5_5: {on: {e5: s5_6}}
          s5_6: {on: {e5: s5_7}}
          s5_7: {on: {e5: s5_8}}
          s5_8: {on: {e5: s5_9}}
          s5_9: {on: {e5: s5_0}}
  end: {final: true}
