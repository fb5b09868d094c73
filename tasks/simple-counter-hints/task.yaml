version: 1
extends: ../simple-counter
promptSuffix: |

  Hints: give `counter` its power-on value with `initial counter = 0;`, and complete this block.

      always @(posedge clk) begin
        if (rst) counter <= 0;
        else if (set) counter <= din;
        // One more branch counts.
      end
