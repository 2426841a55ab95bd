  foreach i = [1] in def X;
//^ op files do not support TableGen's `foreach`
