package setup

// A Sweep places a bot among the others of its entry.
type Sweep struct {
	Of     string            `json:"of"`     // the entry's name
	Values map[string]string `json:"values"` // of the variables that were lists
}

// A Range is what judge tune may try for one environment variable: its Choices
// or, without any, a number from Min to Max.
type Range struct {
	Name     string
	Choices  []string
	Min, Max float64
	Whole    bool
}
