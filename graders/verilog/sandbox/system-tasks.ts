const inEveryRadix = (name: string): string[] => [name, `${name}b`, `${name}h`, `${name}o`];
const words = (text: string): string[] => text.trim().split(/\s+/);

const ALLOWED = new Set([
  // With no way to open a file, the $f forms reach only stdout and stderr.
  ...words('$display $write $strobe $monitor $fdisplay $fwrite $fstrobe $fmonitor $swrite').flatMap(
    inEveryRadix,
  ),
  ...words('$monitoron $monitoroff $fflush $sformat $sformatf $sscanf $info $warning $error'),
  // Ending the simulation early fails the tests that remain.
  ...words('$fatal $finish $stop'),
  // The simulator runs with no dumper, so these write nothing.
  ...words('$dumpfile $dumpvars $dumpon $dumpoff $dumpall $dumpflush $dumplimit'),
  ...words('$time $stime $realtime $simtime $abstime $timeformat $printtimescale'),
  ...words('$test$plusargs $value$plusargs'),
  ...words('$random $urandom $urandom_range $dist_uniform $dist_normal $dist_exponential $dist_poisson'),
  ...words('$dist_chi_square $dist_t $dist_erlang'),
  ...words('$itor $rtoi $bitstoreal $realtobits $countbits $countones $onehot $onehot0 $isunknown'),
  ...words('$size $left $right $low $high $increment $dimensions $unpacked_dimensions'),
  ...words('$clog2 $ln $log10 $exp $sqrt $pow $floor $ceil $abs $min $max $hypot'),
  ...words('$sin $cos $tan $asin $acos $atan $atan2 $sinh $cosh $tanh $asinh $acosh $atanh'),
]);

// What Icarus compiles methods such as `state.name()` into.
const BUILT_IN_METHOD = /^\$ivl_(enum|string|darray|queue)_method\$\w+$/;

/** Whether a design may call this system task or function. None that is allowed touches a file. */
export function isAllowedSystemTask(name: string): boolean {
  return ALLOWED.has(name) || BUILT_IN_METHOD.test(name);
}
