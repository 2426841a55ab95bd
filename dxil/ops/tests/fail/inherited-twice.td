  def X : Stage, Stage;
//               ^ `Stage` is inherited twice
