package shrink

import "slices"

// List returns the items that remain when all that can go have gone. It offers
// shorter lists to suffices, and goes on from each one that is accepted: first the
// empty list, then lists without a half, a quarter, and so on down to one item.
// With k items needed out of n, that is on the order of k log n questions.
//
// It gives up with what it has once stop reports true.
func List[Item any](items []Item, suffices func([]Item) bool, stop func() bool) []Item {
	for size := len(items); size > 0; size = min((size+1)/2, len(items)) {
		for start := 0; start < len(items); {
			if stop() {
				return items
			}
			rest := slices.Concat(items[:start], items[min(start+size, len(items)):])
			if suffices(rest) {
				items = rest
			} else {
				start += size
			}
		}
		if size == 1 {
			break
		}
	}
	return items
}
