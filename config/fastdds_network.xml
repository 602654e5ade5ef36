<?xml version="1.0" encoding="UTF-8"?>
<!-- Shared memory large enough for camera frames, beside ordinary sockets. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>frames</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>network</transport_id>
      <type>UDPv4</type>
      <!-- Nodes that start together overflow the usual buffer with their discovery. -->
      <receiveBufferSize>4194304</receiveBufferSize>
      <maxInitialPeersRange>32</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="ros_tdbkt" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>frames</transport_id>
        <transport_id>network</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
      <builtin>
        <discovery_config>
          <!-- They can also miss the usual five announcements, and the next comes 3 s later. -->
          <initialAnnouncements>
            <count>40</count>
            <period><sec>0</sec><nanosec>200000000</nanosec></period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
