package affinity

// macOS lets no program choose its cores.
var allowed []Core

// Bind does nothing.
func Bind(int, Core) {}

// Current is unknown.
func Current() Core { return Any }
