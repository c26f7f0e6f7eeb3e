package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Reuse says which further games a process that is reusable may play.
type Reuse string

const (
	NoReuse     Reuse = ""
	ReuseAlways Reuse = "true"
	// AcrossDeals allows only games that share no secret with one that it has played.
	AcrossDeals Reuse = "across-deals"
)

// String is the value as an arena file has it.
func (r Reuse) String() string { return cmp.Or(string(r), "false") }

func (r Reuse) MarshalJSON() ([]byte, error) {
	if r == AcrossDeals {
		return json.Marshal(string(r))
	}
	return json.Marshal(r == ReuseAlways)
}

func (r *Reuse) UnmarshalJSON(data []byte) error {
	for _, *r = range []Reuse{AcrossDeals, ReuseAlways, NoReuse} {
		if strings.Trim(string(data), `"`) == r.String() {
			return nil
		}
	}
	return fmt.Errorf("reuse can't be %s", data)
}
