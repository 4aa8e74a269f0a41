package phrase

// An Obstacle is an error in two parts, for callers that show them apart.
type Obstacle struct {
	Cause  string // why something could not be done
	Remedy string // what to do next
}

func (o Obstacle) Error() string { return o.Cause + "; " + o.Remedy }
