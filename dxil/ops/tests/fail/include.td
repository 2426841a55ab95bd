  include "other.td"
//        ^ only `dxil-ops.td` and op files given before this one can be included
