package affinity

// macOS lets no program choose its cores.
var allowed []Core

// Bind does nothing.
func Bind(int, Core) {}

func current() Core { return Any }
