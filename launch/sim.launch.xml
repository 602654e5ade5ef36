<!-- A session with a simulated learner, camera and arm. -->
<launch>
  <arg name="speed" default="1.0" description="The most simulated seconds to run in a real one."/>
  <arg name="audio" default="true" description="Play the robot's speech, at real speed."/>
  <arg name="detect" default="true" description="False skips the camera: the learner publishes boards."/>

  <include file="$(dirname)/core.launch.xml">
    <arg name="use_sim_time" value="true"/>
    <arg name="arm" value="simulated"/>
    <!-- A real bench's calibration and enrolment do not fit the simulated camera. -->
    <arg name="detector_config" value=""/>
    <arg name="corners" value="120,110 840,110 840,590 120,590"/>
  </include>

  <node pkg="ros_tdbkt" exec="simulated_user" namespace="/$(var namespace)" output="screen" on_exit="shutdown">
    <param name="use_sim_time" value="true" type="bool"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="seed" value="$(var seed)" type="int"/>
    <param name="speed" value="$(var speed)" type="float"/>
    <param name="images" value="$(var detect)" type="bool"/>
    <remap from="/clock" to="clock"/>
  </node>
</launch>
