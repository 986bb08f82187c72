// spin: computes in two functions for half a second of CPU time.
function mix(value) {
  for (let i = 0; i < 1e5; i++) value = (value * 31 + i) % 1000003;
  return value;
}

function churn() {
  let value = 1;
  while (process.cpuUsage().user < 6e5) value = mix(value);
  return value;
}

churn();
