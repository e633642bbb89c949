// What only some browsers have.

interface HTMLMediaElement {
  mozHasAudio?: boolean;
  webkitAudioDecodedByteCount?: number;
  audioTracks?: { length: number };
  captureStream?: () => MediaStream;
}

interface HTMLVideoElement {
  requestVideoFrameCallback?: (callback: (now: number, frame: { mediaTime: number }) => void) => number;
}
