// The beep of the inbox and of the kitchen. A browser allows it only once the page has been touched.
const sound = {
  get audio() {
    return (this.context ||= new AudioContext());
  },

  beep({ volume, times = 1 }) {
    const { audio } = this;
    for (let time = 0; time < times; time++) {
      const tone = new OscillatorNode(audio, { frequency: 880 });
      tone.connect(new GainNode(audio, { gain: volume })).connect(audio.destination);
      tone.start(audio.currentTime + time * 0.3);
      tone.stop(audio.currentTime + time * 0.3 + 0.15);
    }
  },
};
