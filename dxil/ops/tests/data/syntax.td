// Every construct of the subset. /* Not a comment's start.
include "dxil-ops.td"

/* Comments /* nest */ here. */
class Base<int n, int m = n, string s = "a" "b"> { int first = n;  int second = m;  string text = s; }
class Mixin { bit on = true;  bit off = false;  int unset;  code snippet = [{ x "y"
  z }]; }
class Both<int n, list<list<int>> grid = [[n], [], [1, 2,]]> : Base<n>, Mixin {
  list<list<int>> rows = grid;
  let second = -9223372036854775808;
}
class Holder<Base b, dag d = (ins b:$inner, $bare, 7, "s", (ins 0, [1]:$list))> { Base base = b;  dag tree = d; }

defvar Answer = 0x2A;
defvar Shared = Base<Answer, 0xFFFFFFFFFFFFFFFF, "tab\t quote\" slash\\ line\n \' ü">;

def Plain;
def A : Both<Answer>;
def B : Both<1, []> { let text = ?;  int own = 3;  int first = 4; }
def : Holder<Shared>;
def C : Holder<Both<5>, (A $x, A:$y)>;

let first = 10, text = "outer" in {
  def D : Base<1>;
  let first = 11 in def E : Base<1>;
  def F : Base<1> { let first = 12; }
  class Inside : Base<2>;
}
def G : Inside;
def H : Base<1>;
