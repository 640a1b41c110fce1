package rpc

// RequestLimits are those that Pi knows for a model. Zero means that it knows none.
type RequestLimits struct {
	Bytes         int `json:"bytes,omitempty"`
	RequestImages int `json:"requestImages,omitempty"`
	MessageImages int `json:"messageImages,omitempty"`
}

// RequestSize is what the session's model would be sent now, with the messages in Pi's queue.
type RequestSize struct {
	Limits RequestLimits `json:"limits"`
	// Bytes counts text and images, the latter in base64.
	Bytes  int `json:"bytes"`
	Images int `json:"images"`
	// StepImages are those in the tools' results since the model's last reply.
	StepImages int `json:"stepImages"`
}
