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

// ResizeParams asks for the images that have MaxBytes to be scaled down.
type ResizeParams struct {
	Target
	Images []Content `json:"images" ts:"ImageContent[]"`
}

// Resized answers [ResizeParams].
type Resized struct {
	Content []Content `json:"content"`
	// Notes tell the model the images' original sizes, as Pi does when it resizes one.
	Notes []string `json:"notes"`
	// Failed says that an image could not be scaled down. Content has it as it was.
	Failed bool `json:"failed,omitempty"`
}
